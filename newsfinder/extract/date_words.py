"""Names of months and time zones, in lower case."""

# English, Spanish, French, German, Italian, Portuguese and Dutch, with their usual short forms.
_MONTH_NAMES = (
    "january jan enero ene janvier janv januar jänner gennaio gen janeiro januari",
    "february feb febrero février févr fév fevrier februar febbraio fevereiro fev februari",
    "march mar marzo mars märz mär mrz março maart mrt",
    "april apr abril abr avril avr aprile",
    "may mayo mai maggio mag maio mei",
    "june jun junio juin juni giugno giu junho",
    "july jul julio juillet juil juli luglio lug julho",
    "august aug agosto ago août aout augustus",
    "september sep sept septiembre setiembre septembre settembre set setembro",
    "october oct octubre octobre oktober okt ottobre ott outubro out",
    "november nov noviembre novembre novembro",
    "december dec diciembre dic décembre déc decembre dezember dez dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# Where an abbreviation has several meanings, the American one holds.
_ABBREVIATIONS = {
    -11: "sst",
    -10: "hst hast",
    -9: "akst hdt hadt",
    -8: "pst akdt",
    -7: "mst pdt",
    -6: "cst mdt",
    -5: "est cdt",
    -4: "ast edt",
    -3.5: "nst",
    -3: "adt brt",
    -2.5: "ndt",
    0: "z ut utc gmt wet",
    1: "bst cet mez west",
    2: "cest mesz eet sast",
    3: "eest msk",
    5.5: "ist",
    8: "awst hkt sgt",
    9: "jst kst",
    9.5: "acst",
    10: "aest chst",
    10.5: "acdt",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
}
ZONE_HOURS = {name: hours for hours, names in _ABBREVIATIONS.items() for name in names.split()}

# Names that leave it to the date whether summer time holds.
_REGIONS = {
    "America/New_York": "et eastern us/eastern",
    "America/Chicago": "ct central us/central",
    "America/Denver": "mt mountain us/mountain",
    "America/Los_Angeles": "pt pacific us/pacific",
    "America/Anchorage": "akt",
    "America/Phoenix": "",
    "Pacific/Honolulu": "ht",
}
ZONE_NAMES = {name: key for key, names in _REGIONS.items() for name in (key.lower(), *names.split())}
