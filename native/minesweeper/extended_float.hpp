// A double with an extra exponent, for counts that must neither overflow nor round to zero.
// Counts pass 10^1000 on a 100x100 board, and a cell is certain only if a count is truly zero.
#pragma once

#include <cmath>
#include <utility>

namespace mines {

// The number mantissa * base^exponent, which is never negative.
class ExtendedFloat {
public:
    ExtendedFloat() = default;
    ExtendedFloat(double value) : ExtendedFloat(value, 0) {
        while (mantissa_ >= base) *this = {mantissa_, exponent_};
    }

    explicit operator bool() const { return mantissa_ != 0; }

    friend ExtendedFloat operator*(ExtendedFloat a, ExtendedFloat b) {
        return {a.mantissa_ * b.mantissa_, a.exponent_ + b.exponent_};
    }
    friend ExtendedFloat operator+(ExtendedFloat a, ExtendedFloat b) {
        if (a.exponent_ < b.exponent_) std::swap(a, b);
        const int gap = a.exponent_ - b.exponent_;
        return gap > 1 ? a
                       : ExtendedFloat(a.mantissa_ + (gap ? b.mantissa_ / base : b.mantissa_),
                                       a.exponent_);
    }
    ExtendedFloat& operator+=(ExtendedFloat other) { return *this = *this + other; }

    // a / b, held between about 1e-230 and 1e230 unless it is zero. b must not be zero.
    friend double ratio(ExtendedFloat a, ExtendedFloat b) {
        double value = a.mantissa_ / b.mantissa_;
        const int gap = a.exponent_ - b.exponent_;
        for (int step = 0; step < 2 && step < gap; ++step) value *= base;
        for (int step = 0; step < 2 && step < -gap; ++step) value /= base;
        return value;
    }

    double log2() const { return std::log2(mantissa_) + 256.0 * exponent_; }

private:
    static constexpr double base = 0x1p256;
    static constexpr int exponent_of_zero = -(1 << 28);

    ExtendedFloat(double mantissa, int exponent) : mantissa_(mantissa), exponent_(exponent) {
        if (mantissa_ >= base) {
            mantissa_ /= base;
            ++exponent_;
        } else if (mantissa_ < 1) {
            mantissa_ *= base;
            exponent_ = mantissa_ == 0 ? exponent_of_zero : exponent_ - 1;
        }
    }

    double mantissa_ = 0;  // From 1 up to `base`, or zero.
    int exponent_ = exponent_of_zero;
};

// So that templates can treat both types alike.
inline double ratio(double a, double b) { return a / b; }

// With up to this many unknown cells plain doubles are enough, since no count passes 2^cells.
constexpr int most_cells_for_doubles = 1000;

}  // namespace mines
