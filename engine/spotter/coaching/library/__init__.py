"""The coaching SQL: the shipped files, with an override folder laid over them."""

from spotter.coaching.library.library import Library as Library
