"""Tells a change of layout from heads that turn and cameras that go off."""

from typing import NamedTuple

from classtide.faces.surroundings import SUSPECT, Difference


class Stir(NamedTuple):
    """What has just happened to the places."""

    before: int  # places that showed a face a moment ago
    gone: int  # of those, the ones that show none now
    newcomers: int  # faces in no known place
    traded: int  # places that now show what another showed
    differences: list[Difference]  # of the places whose face jumped or came back

    @property
    def is_new_layout(self) -> bool:
        suspect = sum(difference.local > SUSPECT for difference in self.differences)
        other_rooms = sum(difference.is_other_room for difference in self.differences)
        mostly = 2 * (self.gone + suspect) >= self.before

        # A few suspects are chance: in a dip, dozens of heads turn at once.
        many_suspects = suspect >= max(3, len(self.differences) / 2, self.before / 7)
        swapped = other_rooms >= 2 or self.traded >= 2 or many_suspects or suspect == self.before == 2
        moved = min(self.gone, self.newcomers + other_rooms) >= (1 if mostly else 2)
        covered = self.gone == self.before >= 3  # cameras do not all go off at once
        return swapped or moved or covered
