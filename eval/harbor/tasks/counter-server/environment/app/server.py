from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Counter(BaseHTTPRequestHandler):
    count = 0

    def do_GET(self):
        if self.path != "/count":
            return self.send_error(404)
        self.count += 1
        self.send_response(200)
        self.end_headers()
        self.wfile.write(str(self.count).encode())


server = HTTPServer(("127.0.0.1", 0), Counter)
Path(__file__).with_name("port").write_text(str(server.server_port))
server.serve_forever()
