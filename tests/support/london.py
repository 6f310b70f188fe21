"""Portraits from the London set."""

import cv2


def portrait(data, number, view="front"):
    return cv2.imread(str(sorted((data / f"london/neutral_{view}").iterdir())[number]), cv2.IMREAD_COLOR_RGB)
