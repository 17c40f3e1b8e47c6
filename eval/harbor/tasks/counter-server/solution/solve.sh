#!/bin/bash
sed -i 's/self\.count/Counter.count/' server.py
python3 server.py &
until [ -s port ]; do sleep 0.1; done
