"""Django and SQLAlchemy, set up as a host would."""

from contextlib import contextmanager

import django.conf
import django.db
import sqlalchemy
from psycopg.conninfo import conninfo_to_dict


@contextmanager
def django_database(dsn, **settings):
    """Makes `django.db.connection` lead to this database."""
    if not django.conf.settings.configured:
        django.conf.settings.configure(TIME_ZONE="Asia/Jerusalem")
        django.setup()
    address = {name.upper(): value for name, value in conninfo_to_dict(dsn).items()}
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": address.pop("DBNAME"), **address}
    connection = django.db.ConnectionHandler({"default": database | settings})["default"]
    django.db.connections["default"] = connection
    try:
        yield django.db.connection
    finally:
        connection.close()
        connection.close_pool()
        del django.db.connections["default"]


def sqlalchemy_url(dsn, driver="psycopg"):
    return sqlalchemy.URL.create(f"postgresql+{driver}", query=conninfo_to_dict(dsn))


@contextmanager
def sqlalchemy_engine(dsn, driver="psycopg", **options):
    engine = sqlalchemy.create_engine(sqlalchemy_url(dsn, driver), **options)
    try:
        yield engine
    finally:
        engine.dispose()
