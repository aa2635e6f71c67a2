"""The closed loop that plays every game: look, read, decide, act, look again.

finding    which window shows a game         mind       the reader and the player, recorded
eyes       frames, until two agree           hands      clicks and keys, each checked first
brake      Esc, Ctrl-C, the user's mouse     loop       one game after another
recording  runs on disk, and their replay    session    from `play`'s arguments to the loop
rehearsal  the loop on a simulated screen
"""

from puzzlepilot.pilot.records import PlayOutcome
from puzzlepilot.pilot.records import PlayOutcome as Outcome
from puzzlepilot.pilot.session import play
from puzzlepilot.pilot.simulation import play_simulated

__all__ = ["Outcome", "PlayOutcome", "play", "play_simulated"]
