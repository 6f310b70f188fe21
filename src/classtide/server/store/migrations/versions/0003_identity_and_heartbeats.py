"""An id by which a data folder knows its database, and signs that a job's video still exists."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    identities = op.create_table(
        "identities",
        sa.Column("generation", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("id", sa.String(), nullable=False),
    )
    op.bulk_insert(identities, [{"generation": 0, "id": secrets.token_hex(8)}])
    op.add_column("recordings", sa.Column("heartbeats", sa.Integer(), nullable=False, server_default="0"))
