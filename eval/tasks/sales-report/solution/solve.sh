#!/bin/bash
cat >report.py <<'END'
import csv
import sys
from collections import Counter
from decimal import Decimal

totals = Counter()
with open(sys.argv[1], newline="", encoding="utf-8-sig") as file:
    for row in csv.DictReader(file):
        totals[row["product"]] += int(row["quantity"]) * Decimal(row["price"])
for product, total in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
    print(f"{product}: {total:.2f}")
END
