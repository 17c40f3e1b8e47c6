import unittest

from durations import parse


class Parse(unittest.TestCase):
    def test_durations(self):
        for text, seconds in {"0s": 0, "90s": 90, "1h30m": 5400, "2D 3h": 183600, "1d1h1m1s": 90061}.items():
            self.assertEqual(parse(text), seconds)

    def test_anything_else(self):
        for text in ["", "h", "10", "1x", "1.5h", "-1s", "1h soon"]:
            self.assertRaises(ValueError, parse, text)


unittest.main()
