"""The set phrases of court papers and contracts: who the parties are, who signs, and whose opinion follows."""

from __future__ import annotations

import re

_JUDGE = r"(?:(?:Chief|Senior|Circuit|District|Associate|Presiding) )*(?:Judge|Justice)s?|(?:[CP]\. ?)?JJ?\."
OPINION = re.compile(
    rf"(?:[A-Z][\w’'. -]{{1,40}}, (?:{_JUDGE})|(?i:(?:chief )?justice|judge) [A-Z][\w’'-]+)(?:, with whom .{{5,200}}?)?"
    r",? \(?(?:specially )?(?:concurring|dissenting)\b[\w ,()]{0,80}[.:]?"
    r"|(?i:(?:(?:joint|partly|partially|separate|concurring|dissenting) )+opinion(?: of .{3,120})?)"
)
_SIDE = (
    r"(?:(?:first|second|third|counter|cross)[- ]?)?"
    r"(?:plaintiff|claimant|defendant|appellant|appellee|petitioner|respondent|applicant|intervenor)s?"
)
SIDE_ALONE = re.compile(rf"[-–(] ?{_SIDE} ?[-–)]$|{_SIDE}[,.]$|(?:it is )?so ordered[.:]?$", re.IGNORECASE)
# What stands under the name of a party or of one who signs, and what stands over it.
UNDER_NAME = re.compile(
    rf"[-–( ]*{_SIDE}(?:[-–/, ]+{_SIDE})*[-–),.; ]*(?:v\.?|vs\.?)?$|(?:by|name|title|signature|its) ?:|/s/"
    r"|.{0,12}\d{4}\.\d\d\.\d\d \d\d:\d\d"  # the time in a digital signature
    rf"|as (?:an? |the )?(?-i:[A-Z])[\w ]{{3,40}},?$|(?:united states )?(?:{_JUDGE})$",
    re.IGNORECASE,
)
OVER_NAME = re.compile(r"(?:before|between|among|v|vs|against|[-–] ?and ?[-–])[.: ]*$|/s/|[._]{8,}$", re.IGNORECASE)
# The line that someone signs on, or the sign that a copy has in place of their hand.
SIGNATURE_LINE = re.compile(r"_{4}|/s/|\(s\) ")
# A line of a caption: the court, the case's number, name or date, or how it came there.
CAPTION_LINE = re.compile(
    r"(?i:(?:case|claim|docket|civil action) n(?:o|umber)\b)|[^a-z]{3,} v\. [^a-z]+$"
    r"|IN THE [A-Z ]*\bCOURT\b|.*\bDated?: ?\w*\.? ?\d"
    r"|(?:ON )?(?:WRITS? OF |PETITION FOR .*)?CERTIORARI TO |(?:ON )?APPEALS? FROM THE "
)
