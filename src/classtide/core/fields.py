"""Text as settings files and requests may give it."""

from typing import Annotated

from pydantic import StringConstraints

Text = Annotated[  # one line, with no control characters
    str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")
]
