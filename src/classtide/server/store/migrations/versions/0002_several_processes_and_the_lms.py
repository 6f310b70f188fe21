"""Several processes, courses and the record store."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("teachers", sa.Column("course", sa.String()))
    op.add_column("learners", sa.Column("stream", sa.String()))
    op.add_column("rooms", sa.Column("record_store", sa.String()))
    op.add_column("rooms", sa.Column("summarised_at", sa.BigInteger()))
    op.create_index("ix_rooms_unsummarised", "rooms", ["record_store", "summarised_at"])
    op.create_index("ix_recordings_status", "recordings", ["status"])
    op.create_table(
        "files",
        sa.Column(
            "recording_id", sa.String(), sa.ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("deflated", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column(
            "room_id", sa.String(), sa.ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("learner_id", sa.Integer(), sa.ForeignKey("learners.id", ondelete="CASCADE"), index=True),
        sa.Column("statement", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
    )
