"""Tells a change of layout from heads that turn and cameras that go off."""

from typing import NamedTuple

from classtide.faces.surroundings import SUSPECT, UNCHANGED, Difference


class Stir(NamedTuple):
    """What has just happened to the places."""

    before: int  # places that showed a face a moment ago
    gone: int  # of those, the ones that show none now
    newcomers: int  # faces in no known place
    differences: list[Difference]  # of the places whose face jumped or came back

    def tolerance(self) -> float | None:
        """If the layout has changed, how little a place must differ to be kept."""
        suspect = sum(difference.local > SUSPECT for difference in self.differences)
        other_rooms = sum(difference.is_other_room for difference in self.differences)
        strangers = self.newcomers + other_rooms
        mostly = 2 * (self.gone + suspect) >= self.before

        # A few suspects are chance: in a dip, dozens of heads turn at once.
        many_suspects = suspect >= max(3, len(self.differences) / 2, self.before / 7)
        swapped = other_rooms >= 2 or many_suspects or suspect == self.before == 2
        moved = min(self.gone, strangers) >= (1 if mostly else 2)
        covered = self.gone == self.before >= 3  # cameras do not all go off at once
        if swapped or moved or covered:
            return UNCHANGED if mostly else SUSPECT
        return None
