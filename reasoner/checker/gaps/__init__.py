"""Check a quantum-classical gap, as docs/gaps.md states it. Start with `certificate.py`."""
