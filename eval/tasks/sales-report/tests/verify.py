import subprocess
import sys
import tempfile
import unittest


def report(text):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(f"product,quantity,price\r\n{text}".encode())
        file.flush()
        return subprocess.check_output([sys.executable, "report.py", file.name], text=True)


class Report(unittest.TestCase):
    def test_quotes_and_blank_lines(self):
        self.assertEqual(report('"Pipe, 2""",2,1.50\r\n\r\nTape,1,4\r\n'), 'Tape: 4.00\nPipe, 2": 3.00\n')

    def test_sums_and_ties(self):
        self.assertEqual(report("b,1,1\r\na,1,2\r\nb,1,1\r\nc,3,1\r\n"), "c: 3.00\na: 2.00\nb: 2.00\n")


unittest.main()
