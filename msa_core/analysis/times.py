"""Posts' times on the clock of a chosen time zone."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from msa_core.errors import MsaError


def local_times(times: pd.Series, zone: str | None, written_in: str = "UTC") -> pd.Series:
    """Convert times to the clock of ``zone``. Times with no zone are taken to be in ``written_in``.

    With no ``zone``, times stay on their own clock. An hour that occurs twice is the earlier one.
    """
    if zone is not None and times.dt.tz is None:
        earlier = np.ones(len(times), bool)
        times = times.dt.tz_localize(time_zone(written_in), ambiguous=earlier, nonexistent="shift_forward")
    return (times.dt.tz_convert(time_zone(zone)) if zone else times).dt.tz_localize(None)


def time_zone(name: str) -> ZoneInfo:
    """Return the zone of this IANA name."""
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise MsaError(f"There is no time zone {name[:60]!r}. Give one like Asia/Tokyo or UTC.") from error
