"""classtide move-database"""

from typing import Annotated

import typer

from classtide.cli.serve import require_server_extra
from classtide.cli.terminal import say


def move_database(
    source: Annotated[str, typer.Argument(metavar="FROM_URL", help="sqlite:///FILE or postgresql://…")],
    target: Annotated[str, typer.Argument(metavar="TO_URL", help="A new, empty database.")],
) -> None:
    """Copy a stopped server's database into another, such as from SQLite to PostgreSQL."""
    require_server_extra()

    from classtide.server.store import move

    rows = move.move_database(source, target)
    say(f"Copied and checked {sum(rows.values()):,} rows in {len(rows)} tables. The source is as it was.")
    say("Start the server with the same --data, and the new --database.")
