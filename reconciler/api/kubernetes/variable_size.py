"""Linux starts no process that has an environment variable of over 128 KiB."""

import json

from pydantic import JsonValue

SCHEDULE_DATA = "DATA"
"""The variable in which a schedule's pod gets the body of its call."""

_MOST_BYTES = 128 * 1024 - 1  # less the NUL that ends it


def check_variable_size(name: str, value: str, remedy: str) -> None:
    size, room = len(value.encode(errors="replace")), _MOST_BYTES - len(f"{name}=")
    if size > room:
        raise ValueError(
            f"is {size:,} bytes long, and the limit is {room:,}, since Linux allows 128 KiB to a "
            f"variable; {remedy}"
        )


def schedule_body(data: JsonValue) -> str:
    return "" if data is None else json.dumps(data, sort_keys=True)


def check_schedule_data(data: JsonValue) -> JsonValue:
    check_variable_size(SCHEDULE_DATA, schedule_body(data), "commit the data beside the handler")
    return data
