"""How results are shown: as tables, JSON, pages and charts. The command, the server and notebooks share it."""
