// Two small neural networks, learned by self-play. The weights file is a `ValueNetworks` byte for
// byte, and training/minesweeper_player.py writes it, so the order of the fields here is fixed.
#pragma once

#include <cmath>

#include "features.hpp"

namespace mines {

// A fully connected layer. `inputs` must be a multiple of four.
template <std::size_t inputs, std::size_t outputs>
struct Layer {
    float weights[inputs][outputs], biases[outputs];

    // Outputs below `floor` are raised to it, so a floor of 0 is a ReLU.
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

// Two hidden layers, whose output is the logarithm of a factor on the features' heuristic baseline.
// With all weights zero, the result is that baseline.
template <std::size_t inputs, std::size_t first_size, std::size_t second_size>
struct Network {
    // Each feature is clamped to the range that training saw, which a larger board may exceed.
    float lowest[inputs], highest[inputs];
    Layer<inputs, first_size> first;
    Layer<first_size, second_size> second;
    Layer<second_size, 1> last;

    double operator()(Features<inputs> features) const {
        for (std::size_t i = 0; i < inputs; ++i)
            features.values[i] = std::min(std::max(features.values[i], lowest[i]), highest[i]);
        return features.baseline * std::exp(last(second(first(features.values, 0), 0), -30)[0]);
    }
};

struct ValueNetworks {
    Network<20, 16, 16> guess;     // Ranks the guesses of one position, for the shortlist.
    Network<64, 64, 32> position;  // The chance to win from a position.
};

}  // namespace mines
