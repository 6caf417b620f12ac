"""Check a quantum-classical gap, as docs/gap-proofs.md states it. Start with `certificate.py`."""
