"""The grammar of `local_data_directory`, the path template of a saved page."""

import re

from newsfinder.errors import did_you_mean

DEFAULT_TEMPLATE = (
    "%working_path/data/%time_execution(%Y)/%time_execution(%m)/%time_execution(%d)/%appendmd5_full_domain(32)/"
    "%appendmd5_url_directory_string(60)_%appendmd5_max_url_file_name_%timestamp_download.html"
)
_URL_PARTS = ("domain", "full_domain", "subdomains", "url_directory_string", "url_file_name")
_WITH_SIZE = [prefix + part for prefix in ("", "md5_", "appendmd5_") for part in _URL_PARTS]
_WITH_FORMAT = ["time_execution", "time_download"]
_BARE = [
    "working_path",
    "timestamp_execution",
    "timestamp_download",
    "max_url_file_name",
    "appendmd5_max_url_file_name",
]

PLACEHOLDER = re.compile(
    rf"%(?:(?P<bare>{'|'.join(_BARE)})"
    rf"|(?P<time>{'|'.join(_WITH_FORMAT)})\((?P<format>[^)]*)\)"
    rf"|(?P<part>{'|'.join(_WITH_SIZE)})(?:\((?P<size>\d{{1,4}})\)|(?!\()))"
)


def checked_template(template: str) -> str:
    if unknown := re.search(r"%(\w*)(?:\([^)]*\)?)?", PLACEHOLDER.sub("/", template)):
        forms = [*_BARE, *(f"{name}(FORMAT)" for name in _WITH_FORMAT), *(f"{name}(SIZE)" for name in _WITH_SIZE)]
        raise ValueError(f"unknown placeholder {unknown[0]}; {did_you_mean(unknown[0], (f'%{f}' for f in forms))}")
    if not template or template.endswith(("/", "\\")):
        raise ValueError("the template must end in a file name, such as %url_file_name(80).html")
    return template
