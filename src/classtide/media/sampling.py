"""Decodes the first frame in each sampling interval, and as few others as the codec allows."""

import heapq
import math
from collections import deque
from collections.abc import Iterator

import av
from av import Packet, VideoFrame
from av.container import InputContainer
from av.video.stream import VideoStream

REORDER_DEPTH = 17  # H.264 and HEVC store a frame at most 16 places out of order
RESTART_S = 5  # a clock that falls back this far has restarted, as it does in joined recordings


class Sampler:
    """Times are seconds since the container's start, as a player shows them."""

    def __init__(self, container: InputContainer, stream: VideoStream, rate_fps: float) -> None:
        self._container, self._stream, self._rate_fps = container, stream, rate_fps
        self._tick_s = float(stream.time_base or 0)
        self._start_s = (container.start_time or 0) / av.time_base
        self.end_s = 0.0  # of the video read so far
        self.any_stream_end_s = 0.0
        self.damaged_packets = 0

    def frames(self) -> Iterator[tuple[float, VideoFrame]]:
        last_slot = -1
        for time_s, frame in self._decode():
            if (slot := self._slot(time_s)) > last_slot:
                last_slot = slot
                yield max(0.0, round(time_s, 4)), frame

    def _slot(self, time_s: float) -> int:
        return math.floor((time_s + 1e-4) * self._rate_fps)

    def _decode(self) -> Iterator[tuple[float, VideoFrame]]:
        codec = self._stream.codec_context
        codec.thread_type = "AUTO"
        # AVI keeps only the order of storage, so frames take their times in the order in which they are shown.
        stored_order = self._container.format.name == "avi" and not codec.codec.intra_only
        unused_pts: list[int] = []
        for packet, wanted in self._planned_packets():
            if packet and stored_order:
                heapq.heappush(unused_pts, packet.pts or 0)
            elif not wanted and codec.codec.intra_only:
                continue
            else:
                codec.skip_frame = "DEFAULT" if wanted else "NONREF"
            try:
                frames = codec.decode(packet)
            except av.FFmpegError:
                self.damaged_packets += 1
                continue
            for frame in frames:
                if (pts := heapq.heappop(unused_pts) if unused_pts else frame.pts) is not None:
                    yield pts * self._tick_s - self._start_s, frame

    def _planned_packets(self) -> Iterator[tuple[Packet | None, bool]]:
        """Yield each packet with whether its frame will be sampled, then None to flush the decoder."""
        waiting: deque[tuple[Packet, int]] = deque()
        first_pts: dict[int, int] = {}
        for packet, pts in self._timed_packets():
            slot = self._slot(pts * self._tick_s - self._start_s)
            first_pts[slot] = min(pts, first_pts.get(slot, pts))
            waiting.append((packet, slot))
            if len(waiting) > REORDER_DEPTH:
                packet, slot = waiting.popleft()
                yield packet, packet.pts == first_pts[slot]
        yield from ((packet, packet.pts == first_pts[slot]) for packet, slot in waiting)
        yield None, True

    def _timed_packets(self) -> Iterator[tuple[Packet, int]]:
        """Yield the video's packets as far as the file can be read, each with a time that goes on rising."""
        frame_ticks = round(1 / float(self._stream.guessed_rate or 25) / self._tick_s)
        shift, next_pts = 0, None
        try:
            for packet in self._container.demux():
                pts = packet.pts if packet.pts is not None else packet.dts
                if not packet.size:
                    continue
                if packet.stream is not self._stream:
                    end_s = float(((pts or 0) + (packet.duration or 0)) * (packet.time_base or 0))
                    self.any_stream_end_s = max(self.any_stream_end_s, end_s - self._start_s)
                    continue
                pts = (next_pts or 0) if pts is None else pts + shift
                if (
                    next_pts is not None
                    and (next_pts - pts) * self._tick_s
                    > max(RESTART_S, REORDER_DEPTH * frame_ticks * self._tick_s)
                    and packet.is_keyframe
                ):
                    shift, pts = shift + next_pts - pts, next_pts
                packet.pts = pts
                next_pts = max(pts + (packet.duration or frame_ticks), next_pts or pts)
                self.end_s = next_pts * self._tick_s - self._start_s
                self.any_stream_end_s = max(self.any_stream_end_s, self.end_s)
                yield packet, pts
        except av.FFmpegError:
            self.damaged_packets += 1
