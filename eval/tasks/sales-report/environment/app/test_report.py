import subprocess
import sys
import unittest


class Report(unittest.TestCase):
    def test_sales(self):
        printed = subprocess.check_output([sys.executable, "report.py", "sales.csv"], text=True)
        self.assertEqual(printed, "Nuts: 2.50\nWashers: 2.50\nBolts, small: 0.50\n")
