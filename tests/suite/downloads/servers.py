"""Serves the folder `files` on loopback and prints the port. Usage: servers.py ftp|ftps|https PASSWORD"""
import functools
import http.server
import ssl
import sys

from pyftpdlib import authorizers, handlers, servers

kind, password = sys.argv[1:]
if kind == "https":
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="files")
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
else:
    handler = handlers.TLS_FTPHandler if kind == "ftps" else handlers.FTPHandler
    handler.certfile, handler.keyfile = "cert.pem", "key.pem"
    handler.tls_control_required = handler.tls_data_required = True
    handler.auth_failed_timeout = 0.001
    handler.authorizer = authorizers.DummyAuthorizer()
    handler.authorizer.add_user("buyer", password, "files")
    handler.authorizer.add_anonymous("files/out")
    server = servers.FTPServer(("127.0.0.1", 0), handler)
print("port", server.socket.getsockname()[1], flush=True)
server.serve_forever()
