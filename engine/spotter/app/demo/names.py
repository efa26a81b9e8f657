"""Common first names for synthetic trainees, and one surname that says what they are."""

_ENGLISH = """Alex Maya Sam Olivia Daniel Priya Tom Grace Omar Hannah Leo Sofia Ben Chloe Marcus
    Nina Jack Aisha Ethan Lucy Noah Emma Ravi Zoe Adam Clara Luke Mei Oscar Ruth Ivan"""
_HEBREW = """נועה איתי מאיה יונתן תמר עומר שירה דניאל יעל אורי מיכל עידו רוני אמיר הילה גיא
    ליאור אסף דנה נדב ענבל אלון קרן רועי אביגיל יואב ליאן סמיר אפרת תומר הדר"""

FIRST_NAMES = {"en": _ENGLISH.split(), "he": _HEBREW.split()}
# An initial tells apart those who share a first name.
SURNAMES = {
    "en": [f"{letter}. Demo" for letter in "ABCDEFGHJKLMNPRSTVW"],
    "he": [f"{letter}׳ הדגמה" for letter in "אבגדהזחטיכלמנסעפקרש"],
}
