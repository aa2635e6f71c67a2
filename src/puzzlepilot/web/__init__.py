"""The review page: a local server, and plain JavaScript in `static/`. Its routes are private.

The server keeps each opened board, with its picture, as a `Document` that never changes. The page
keeps the user's corrections and settings and sends them with every request, so answers may arrive
in any order.
"""
