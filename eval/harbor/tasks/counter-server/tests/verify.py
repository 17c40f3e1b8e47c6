from http.client import HTTPConnection
from pathlib import Path


def count():
    connection = HTTPConnection("127.0.0.1", int(Path("port").read_text()), timeout=10)
    connection.request("GET", "/count")
    return int(connection.getresponse().read())


first = count()
assert [count(), count()] == [first + 1, first + 2]
