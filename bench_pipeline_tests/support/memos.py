"""Dagster's SQLite storage works out the same things again for each event and each instance.

Remembering them changes nothing that it stores or reads.
"""

from functools import cache, lru_cache

from alembic.script import ScriptDirectory
from dagster._core.storage import sql
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage

_read_migrations = ScriptDirectory.from_config


@cache
def migrations():
    """Or their hundred files would be executed twelve times for a new instance."""
    scripts = _read_migrations(sql.get_alembic_config(sqlite_run_storage.__file__))
    scripts.get_heads()
    return scripts


@lru_cache(maxsize=32)
def _engine(url, poolclass, **connect_args):
    """It pools no connection, but it keeps the SQL that it has compiled."""
    return sql.create_engine(url, poolclass=poolclass, connect_args=connect_args)


def _from_config(config):
    is_dagsters = config.get_main_option("script_location") == sql.ALEMBIC_SCRIPTS_LOCATION
    return migrations() if is_dagsters else _read_migrations(config)


def remember():
    ScriptDirectory.from_config = _from_config
    for storage in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
        storage.create_engine = lambda url, poolclass, connect_args=(): _engine(
            url, poolclass, **dict(connect_args)
        )
