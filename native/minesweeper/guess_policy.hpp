// The guess to make when no cell is safe.
#pragma once

#include "endgame.hpp"
#include "lookahead.hpp"

namespace mines {

// guess.py names these, and holds the levels of `--effort`.
struct Effort {
    int candidates;     // Guesses that are looked beyond.
    int finalists;      // The best of them, if they are close, are looked further beyond...
    int depth;          // ...by this many more cells...
    int follow_ups;     // ...trying so many guesses at each.
    int layouts;        // The most for which perfect play is worked out.
    int many_layouts;   // The most for which the finalists are played out by a narrow search.
};

enum class Method { safest, forced, isolated, endgame, played_out, look_ahead };

struct Guess {
    Method method;
    std::vector<Option> options;  // Best first. After an endgame, `worth` is the chance to win.

    int cell() const { return options[0].cell; }
};

// The position must be counted with its certain cells already settled, and not solved.
class Chooser {
public:
    Chooser(const Judge& judge, Effort effort, Pulse& pulse)
        : lookahead(judge, pulse), effort_(effort), pulse_(pulse) {}

    Guess choose(Insight& now);
    // Perfect play with every best move, and the safest cells for comparison, if it can be found.
    std::optional<Guess> analyse(const Insight& now);
    // The cell to spend a joker on, or none if the jokers will gain more later.
    std::optional<int> joker(Insight& now, const Guess& guess, int jokers);

    Lookahead lookahead;

private:
    Effort effort_;
    Pulse& pulse_;

    std::optional<Option> perfect(const std::optional<Layouts>& layouts);
    bool play_out(const Insight& now, std::vector<Option>& options);
    void deepen(const Insight& now, std::vector<Option>& options);
};

}  // namespace mines
