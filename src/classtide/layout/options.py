"""The thresholds for reading a layout and following it through a video. Differences are in levels of 255."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReaderOptions:
    """Areas are shares of the picture."""

    min_tile_px: int = 32
    min_tile_share: float = 0.05
    """A tile is at least that high, and this share of the picture's shorter side."""
    min_avatar_width: float = 0.09
    """The share of the picture's width that tiles need if none shows a face. Zoom's thumbnails have 0.11."""
    thumbnail_area: float = 0.12
    """The most that one thumbnail takes."""
    edge_share: float = 0.14
    """How near the picture's edge thumbnails are. A face that is further in is on the shared screen."""
    panel_area: float = 0.3
    """The least that a stage or a shared screen takes. A chat beside a gallery takes less."""
    gallery_area: float = 0.15
    standing_share: float = 0.75
    """The share of its tiles that must still show for a layout to stand."""
    most_looks: int = 36
    """Runs of the face detector in one reading."""


@dataclass(frozen=True)
class ChangeOptions:
    """When a layout is read again. A reading costs as much as twenty faces, so most frames get none."""

    interval_s: float = 0.3
    """Frames that come sooner than this after the last are passed over, so that the rate does not matter."""
    confirm_after_s: float = 2.0
    """A first reading is checked on a later frame, until two agree."""
    recheck_after_s: float = 150.0
    doubt: float = 0.6
    doubt_wait_s: float = 10.0
    """After a frame that came this near to a cut, and that wait, the tiles are checked to be still there."""
    slide_wait_s: float = 12.0
    """The least wait after a reading, when only the shared screen has changed."""
    background_levels: int = 4
    """A change of the background round the tiles that noise cannot make. Blank tiles are 8 above it."""
    background_share: float = 0.003
    """The share of the picture that must change so, or on a screen that thumbnails may lie over."""
    cut_levels: int = 10
    cut_share: float = 0.5
    """The share of a stage, a screen or a picture without tiles that changes at once in a cut."""
    touched_share: float = 0.15
    """The share of a tile's sides that changes when another camera takes its place."""
    touched_tiles: float = 0.6
    """The share of tiles that a reflow touches so."""
    longest_wait_s: float = 5.0
    """While small changes keep proving harmless, the wait before reading after one doubles up to this."""
    pan_step: float = 0.002
    """The share of its width by which the whole picture moves in each frame of a pan."""
    jump_step: float = 0.05
    """A step this long is a cut, and no pan."""
    pan_travel: float = 0.1
    """Once the picture has moved by this share of its width it is a room, and only a cut ends that."""
    settled_s: float = 15.0
    """A layout that has stood this long was real, whatever the picture does afterwards."""


@dataclass(frozen=True)
class FeedOptions:
    """What a tile shows, judged from a 16×9 glimpse of it."""

    changed_levels: int = 3
    """The change of any one cell that compression does not make in a still picture."""
    switched_levels: float = 4.0
    """The mean change when a camera is switched off."""
    still_s: float = 3.0
    border_saturation: int = 45
    """How far apart the colour channels of a speaking border are."""
    cut_share: float = 0.12
    cut_yaw_deg: tuple[float, float] = (30, 55)
    """With that share of a face past its camera's edge, a yaw in this range may come of the cut alone."""
    other_room_levels: float = 24.0
    """The median difference beside the head between two webcams. One webcam's own stays under 10."""
    same_feed_levels: float = 13.0
    """The mean difference beside the head under which a tile shows the camera that it showed before."""
    moved_feed_levels: float = 7.0
    """The mean difference under which a tile shows what another showed a frame ago."""


@dataclass(frozen=True)
class SeatingOptions:
    reach: tuple[float, float] = (1.7, 1.1)
    """How far across and down, in face sizes, a face may be from a seat that is not a tile."""
    size_ratio: float = 2.2
    """How many times larger or smaller it may be."""
    home_memory_s: float = 20.0
    """A seat's position follows its face with this delay."""
    most_in_tile: int = 3
    companion_s: float = 6.0
    """How long a second face must be seen in a tile to be a second learner."""
    bystander_size: float = 0.55
    """A second face in a tile that is smaller than this share of the first is only passing behind."""

    def is_bystander(self, face_px: float, largest_px: float) -> bool:
        return face_px < self.bystander_size * largest_px
