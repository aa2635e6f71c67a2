// Two small networks, learned by self-play: which guesses deserve a closer look, and the chance
// to win from a position. training/minesweeper_judge.py writes their weights, in this order.
#pragma once

#include <cmath>

#include "features.hpp"

namespace mines {

template <std::size_t inputs, std::size_t outputs>
struct Layer {
    float weights[inputs][outputs], biases[outputs];

    std::array<float, outputs> operator()(const std::array<float, inputs>& in, float floor) const {
        std::array<float, outputs> out;
        std::copy_n(biases, outputs, out.begin());
        for (std::size_t i = 0; i < inputs; i += 4) {
            const float a = in[i], b = in[i + 1], c = in[i + 2], d = in[i + 3];
            // Besides saving work, this keeps compilers from vectorising the wrong loop.
            if (a == 0 && b == 0 && c == 0 && d == 0) continue;
            const auto w = weights + i;
            for (std::size_t o = 0; o < outputs; ++o)
                out[o] += (a * w[0][o] + b * w[1][o]) + (c * w[2][o] + d * w[3][o]);
        }
        for (float& sum : out) sum = std::max(sum, floor);
        return out;
    }
};

// With all weights zero, the score is the hand-made base.
template <std::size_t inputs, std::size_t wide, std::size_t narrow>
struct Network {
    float lowest[inputs], highest[inputs];  // What training saw. A larger board is held to that.
    Layer<inputs, wide> first;
    Layer<wide, narrow> second;
    Layer<narrow, 1> last;

    double operator()(Traits<inputs> traits) const {
        for (std::size_t i = 0; i < inputs; ++i)
            traits.values[i] = std::min(std::max(traits.values[i], lowest[i]), highest[i]);
        return traits.base * std::exp(last(second(first(traits.values, 0), 0), -30)[0]);
    }
};

struct Judge {
    Network<20, 16, 16> guess;
    Network<64, 64, 32> position;
};

}  // namespace mines
