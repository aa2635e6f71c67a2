// A count that can neither overflow nor round to zero: a double with an exponent of its own.
// Counts pass 10^1000 on a 100x100 board, and a cell is certain only if a count is truly zero.
#pragma once

#include <cmath>
#include <utility>

namespace mines {

class Wide {
public:
    Wide() = default;
    Wide(double value) : Wide(value, 0) {
        while (digits_ >= base) *this = {digits_, scale_};
    }

    explicit operator bool() const { return digits_ != 0; }

    friend Wide operator*(Wide a, Wide b) { return {a.digits_ * b.digits_, a.scale_ + b.scale_}; }
    friend Wide operator+(Wide a, Wide b) {
        if (a.scale_ < b.scale_) std::swap(a, b);
        const int gap = a.scale_ - b.scale_;
        return gap > 1 ? a : Wide(a.digits_ + (gap ? b.digits_ / base : b.digits_), a.scale_);
    }
    Wide& operator+=(Wide other) { return *this = *this + other; }

    // a / b, held between about 1e-230 and 1e230 unless it is zero. b must not be zero.
    friend double ratio(Wide a, Wide b) {
        double value = a.digits_ / b.digits_;
        const int gap = a.scale_ - b.scale_;
        for (int step = 0; step < 2 && step < gap; ++step) value *= base;
        for (int step = 0; step < 2 && step < -gap; ++step) value /= base;
        return value;
    }

    double log2() const { return std::log2(digits_) + 256.0 * scale_; }

private:
    static constexpr double base = 0x1p256;
    static constexpr int scale_of_zero = -(1 << 28);

    Wide(double digits, int scale) : digits_(digits), scale_(scale) {
        if (digits_ >= base) {
            digits_ /= base;
            ++scale_;
        } else if (digits_ < 1) {
            digits_ *= base;
            scale_ = digits_ == 0 ? scale_of_zero : scale_ - 1;
        }
    }

    double digits_ = 0;  // From 1 up to `base`, or zero.
    int scale_ = scale_of_zero;
};

inline double ratio(double a, double b) { return a / b; }

// Plain doubles hold every count over this many cells, as none passes 2^cells.
constexpr int most_cells_for_doubles = 1000;

}  // namespace mines
