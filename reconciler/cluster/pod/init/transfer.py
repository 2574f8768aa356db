# One call to the store, for images that have Python but no curl. See `transfer` in store.sh.
import http.client
import signal
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

if __name__ == "__main__":
    address, seconds, token, answer, upload = sys.argv[1:]
    url = urlsplit(address)
    # Unlike a socket's time-out, the alarm also ends a name lookup that hangs.
    signal.alarm(int(seconds))
    connection = http.client.HTTPConnection(url.netloc)
    with suppress(OSError, http.client.HTTPException):
        connection.putrequest("PUT" if upload else "GET", f"{url.path}?{url.query}")
        connection.putheader("Authorization", f"Bearer {Path(token).read_text()}")
        connection.putheader("Content-Length", str(Path(upload).stat().st_size if upload else 0))
        connection.endheaders()
        with Path(upload or "/dev/null").open("rb") as file:
            while chunk := file.read(1 << 16):
                connection.send(chunk)
                signal.alarm(int(seconds))
        response = connection.getresponse()
        with Path(answer).open("wb") as output:
            while chunk := response.read1(1 << 20):
                output.write(chunk)
                signal.alarm(int(seconds))
        if not response.length:
            sys.stdout.write(str(response.status))
