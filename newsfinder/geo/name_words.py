"""The words that tell a place from a thing or a person of the same name. All are in lower case."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


# Towns bear these names, but a story means one only with its state.
ONLY_WITH_A_STATE = word_set("""
    january february march april may june july august september october november december christmas easter monday
    tuesday wednesday thursday friday saturday sunday english french spanish german american indian christian
    white_house wall_street capitol_hill capitol pentagon congress senate federal republican republican_city democrat
    new_england midwest mideast middle_east west_coast east_coast gulf atlantic africa asia europe arctic earth mars
    north south east west northeast northwest southeast southwest central northern southern eastern western city town
    village county state university college downtown uptown main_street city_hall state_farm state_police amazon google
    apple disney trump biden obama harvard yale god santa santa_claus veterans army navy coast_guard the a an in on at
    of to by for and but or so as is it he she we they his her this that there here what why how who north_america arab
    hoosier broadway old_town south_america latin_america central_america gulf_of_mexico gulf_of_america
""")
# Ordinary words and brands that a small dictionary lacks.
ALSO_ORDINARY = word_set("""
    bonanza cavalier converse eureka mariner media pacific roundup startup vantage vista ford chevrolet toyota honda
    dodge lexus tesla nike staples sparks summers winters high_point middle_river social_circle early_branch
    chinatown good_hope new_hope new_home old_town town_center city_center medical_center university_center
""")
DOUBTFUL_COUNTRIES = ("Jordan", "Chad", "Turkey")
LABELS = word_set("""
    advance alert analysis breaking correction editorial live media opinion photos review update updated video watch
    weather welcome
""")  # they open a text as a dateline does

TITLES = word_set("""
    mr mrs ms miss dr rev sen rep gov lt sgt capt gen col cpl det prof mayor judge justice chief sheriff officer deputy
    coach president senator governor councilmember councilman councilwoman commissioner superintendent secretary
    attorney trooper detective sergeant captain professor pastor father sister alderman director principal chairman
    representative speaker coroner spokesman spokeswoman saint st king queen prince uss
""")
FEATURES_BEFORE = word_set("lake mount mt fort ft camp cape san santa los las new")
# Before a place's name, these narrow it and leave it the same place.
PARTS = word_set("""
    north south east west northern southern eastern western central northeast northwest southeast southwest
    northeastern northwestern southeastern southwestern downtown uptown midtown greater metro rural suburban upstate
    downstate southside northside eastside westside mid historic
""")
STREETS_AND_FEATURES = word_set("""
    street st avenue ave road rd boulevard blvd highway hwy drive dr lane ln way parkway pkwy pike turnpike expressway
    freeway trail place terrace circle square streets avenues roads river creek lake bay ocean sea mountain mountains
    canyon valley island islands peninsula desert forest sound strait dam hall
""")
# Of a name followed by one of these, the story speaks of a firm, a paper or a prize and not of the place.
BRANDS = word_set("""
    times post tribune journal herald gazette news press dispatch chronicle sentinel star sun globe enquirer inquirer
    examiner observer courier register daily today magazine reporter bank airlines inc corp llc company award awards
    prize act foundation motor motors stock fried roadhouse instruments
""")
CIVIC = word_set("""
    area based city town township twp borough village police mayor council councilman councilwoman councilmember
    alderman aldermen selectmen fire firefighter firefighters school schools high elementary middle isd unified public
    municipal man men woman women teen teens teenager boy girl couple family mother father mom dad native resident
    residents voters neighborhood neighborhoods community library officials leaders business businesses apartment
    apartments restaurant shooting crash homicide chamber planning zoning housing parks airport hospital church students
    teacher home homes house store bar officer officers suburb suburbs metro football basketball baseball softball
    volleyball soccer
""")
SPEECH = word_set("said says told added explained wrote asked noted testified recalled pleaded scored died jr sr")
PREPOSITIONS = word_set("in near outside around throughout across en")
WEAK_PREPOSITIONS = word_set("of from to at into through toward towards between de")

SHORT_NAMES = {
    "nyc": "newyork", "newyorkcity": "newyork", "philly": "philadelphia", "vegas": "lasvegas", "kiev": "kyiv",
    "thebronx": "bronx", "okc": "oklahomacity", "stl": "stlouis", "kc": "kansascity", "la": "losangeles",
    "dc": "washingtondc", "districtofcolumbia": "washingtondc", "phila": "philadelphia",
    "ny": "newyorkstate", "nj": "newjersey", "nc": "northcarolina", "sc": "southcarolina", "nd": "northdakota",
    "sd": "southdakota", "nh": "newhampshire", "nm": "newmexico", "ri": "rhodeisland", "tx": "texas", "mo": "missouri",
    "wv": "westvirginia", "wva": "westvirginia", "wa": "washingtonstate", "az": "arizona", "ky": "kentucky",
    "tn": "tennessee", "fl": "florida", "wi": "wisconsin", "mn": "minnesota", "calif": "california", "fla": "florida",
    "okla": "oklahoma", "tenn": "tennessee", "mich": "michigan", "minn": "minnesota", "ariz": "arizona",
}  # fmt: skip
SHORT_NAMES |= dict(pair.split(":") for pair in """
    alabamians:alabama alaskans:alaska arizonans:arizona arkansans:arkansas californians:california coloradans:colorado
    delawareans:delaware floridians:florida georgians:georgia idahoans:idaho illinoisans:illinois hoosiers:indiana
    iowans:iowa kansans:kansas kentuckians:kentucky louisianans:louisiana mainers:maine marylanders:maryland
    michiganders:michigan minnesotans:minnesota mississippians:mississippi missourians:missouri montanans:montana
    nebraskans:nebraska nevadans:nevada newjerseyans:newjersey newmexicans:newmexico northcarolinians:northcarolina
    northdakotans:northdakota ohioans:ohio oklahomans:oklahoma oregonians:oregon pennsylvanians:pennsylvania
    rhodeislanders:rhodeisland southcarolinians:southcarolina southdakotans:southdakota tennesseans:tennessee
    texans:texas utahns:utah vermonters:vermont virginians:virginia washingtonians:washington
    westvirginians:westvirginia wisconsinites:wisconsin wyomingites:wyoming
""".split())  # fmt: skip

NATIONALITIES = {
    name: code
    for code, names in {
        "AF": "afghan", "AR": "argentine", "AM": "armenian", "AU": "australian", "AT": "austrian", "BD": "bangladeshi",
        "BY": "belarusian", "BE": "belgian", "BO": "bolivian", "BR": "brazilian", "CA": "canadian", "CL": "chilean",
        "CN": "chinese", "CO": "colombian", "CD": "congolese", "CU": "cuban", "CZ": "czech", "DK": "danish",
        "EC": "ecuadorian", "EG": "egyptian", "SV": "salvadoran", "EE": "estonian", "ET": "ethiopian", "FI": "finnish",
        "FR": "french", "DE": "german", "GR": "greek", "GT": "guatemalan", "HT": "haitian", "HN": "honduran",
        "HU": "hungarian", "ID": "indonesian", "IR": "iranian", "IQ": "iraqi", "IE": "irish", "IL": "israeli",
        "IT": "italian", "JP": "japanese", "JO": "jordanian", "KE": "kenyan", "KR": "korean", "LB": "lebanese",
        "LY": "libyan", "MY": "malaysian", "MX": "mexican", "MA": "moroccan", "NP": "nepali", "NL": "dutch",
        "NI": "nicaraguan", "NG": "nigerian", "NO": "norwegian", "PK": "pakistani", "PS": "palestinian",
        "PE": "peruvian", "PH": "filipino philippine", "PL": "polish", "PT": "portuguese", "QA": "qatari",
        "RO": "romanian", "RU": "russian", "SA": "saudi", "RS": "serbian", "SO": "somali", "ES": "spanish",
        "SD": "sudanese", "SE": "swedish", "CH": "swiss", "SY": "syrian", "TW": "taiwanese", "TH": "thai",
        "TR": "turkish", "UG": "ugandan", "UA": "ukrainian", "GB": "british scottish", "VE": "venezuelan",
        "VN": "vietnamese", "YE": "yemeni",
    }.items()
    for name in names.split()
}  # fmt: skip
