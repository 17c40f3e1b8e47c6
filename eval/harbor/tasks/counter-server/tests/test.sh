#!/bin/bash
cd /app
if PYTHONPATH=/app python3 -B /tests/verify.py; then echo 1; else echo 0; fi >/logs/verifier/reward.txt
