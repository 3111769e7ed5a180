"""The words that change a line's food or weight. Each language's foods.toml says how it writes them."""

# Forms of a food that a word picks, in the order in which they apply.
WORD_FORMS = ("vegan", "meat_free", "dairy_free", "gluten_free", "alcohol_free", "cube", "juice", "zest", "yolk",
              "whites", "in_shell", "canned", "in_oil", "in_syrup", "cooked", "soaked", "dried", "ground", "frozen",
              "fresh", "boneless", "bone_in", "skinless", "skin_on", "sugar_free", "fat_free", "light", "lean",
              "unsalted", "low_sodium")  # fmt: skip
# Other readings of a name that no word picks. The model weighs each against the food itself, by the amount.
AMOUNT_FORMS = ("spooned", "tablespooned", "poured", "weighed", "counted", "several", "many")
# Forms with more or less fat or alcohol, among which a percentage picks: "5% mince", "beer (9% ABV)".
STRENGTHS = ("rich", "light", "lean", "fat_free", "alcohol_free")
FORMS = (*WORD_FORMS, "rich", *AMOUNT_FORMS)

# What a word also says, for a food that has no form of the word's own.
IMPLIED = {"vegan": ("meat_free", "dairy_free"), "unsalted": ("low_sodium",), "fat_free": ("light",),
           "can": ("canned",), "jar": ("canned",), "drained": ("canned",), "in_syrup": ("canned",),
           "pouch": ("cooked",)}  # fmt: skip
# Forms that a word rules out.
RULED_OUT = {"fresh": ("dried", "canned", "frozen", "soaked"), "raw": ("cooked",), "dried": ("canned",)}
# Forms that describe the food as it is measured, wherever they stand. In "200 g rice, cooked" it is weighed raw.
TRUE_ANYWHERE = frozenset(("whites", "in_shell", "in_oil", "in_syrup", "boneless", "bone_in", "skinless", "skin_on",
                           "soaked", "fat_free", "unsalted", "low_sodium"))  # fmt: skip
# Forms that a remark often only offers: "flour (gluten-free if need be)".
DIETS = frozenset(("vegan", "meat_free", "dairy_free", "gluten_free", "alcohol_free", "sugar_free"))
DONE_LATER = frozenset(("cooked", "cube", "juice", "whipped", "prepared"))

# Where the table lacks the form that a word asks for, the figures are wrong if the food is of one of these categories,
_ANIMAL = ("meat", "cured meat", "fish", "shellfish")
_MOIST = (*_ANIMAL, "vegetable", "greens", "fruit", "egg", "milk", "stock", "canned", "dish")
CHANGED_CATEGORIES = {"vegan": (*_ANIMAL, "egg", "milk", "cheese", "dish"), "meat_free": (*_ANIMAL, "dish"),
                      "dairy_free": ("milk", "cheese"), "alcohol_free": ("alcohol",), "dried": _MOIST,
                      "cooked": ("grain", "pasta", "flour"), "in_shell": ("nut", "pulse"),
                      "in_oil": ("fish", "vegetable"), "in_syrup": ("fruit",), "sprouted": ("pulse", "grain"),
                      "prepared": ("baking", "flour", "grain", "pasta"), "zest": ("fruit", "vegetable", "cheese"),
                      "juice": ("fruit", "vegetable")}  # fmt: skip
# or has more than so much of this nutrient in 100 g.
CHANGED_NUTRIENTS = {"sugar_free": ("sugars", 5), "fat_free": ("fat", 3), "light": ("saturated_fat", 3),
                     "unsalted": ("sodium_mg", 200), "low_sodium": ("sodium_mg", 200)}  # fmt: skip

# How much heavier than a plain piece or cup, for a food whose row does not say.
SIZES = {"jumbo": 1.6, "large": 1.35, "medium": 1.0, "small": 0.65, "baby": 0.45}
PREPARATIONS = {"melted": 1.0, "mashed": 1.4, "ground": 1.0, "crushed": 1.0, "grated": 1.0, "minced": 1.0,
                "sliced": 1.0, "chopped": 1.0, "whole": 1.0, "sifted": 0.92, "packed": 1.1}  # fmt: skip
FILLS = {"heaped": 1.25, "scant": 0.9}

# Portions that are a rough volume of any food, in ml.
ROUGH_VOLUMES = {"handful": 90.0, "knob": 20.0, "splash": 15.0, "drizzle": 12.0, "squeeze": 8.0, "dollop": 30.0,
                 "scoop": 100.0, "glass": 180.0, "mug": 280.0, "teacup": 180.0, "bowl": 350.0, "ladle": 120.0,
                 "shot": 40.0, "spoonful": 12.0, "sprinkle": 2.5, "twist": 0.4, "part": 30.0,
                 "pat": 7.0, "batch": 350.0}  # fmt: skip
PACKS = ("can", "jar", "bottle", "package", "pouch", "sleeve")
DISC = "disc"  # the key of a round food's grams if it were one inch across
# The terms for those of the reader's containers, sizes and preparations that it may take out of a line's name.
READERS_KEYS = {"can": "can", "jar": "jar", "bottle": "bottle", "extra large": "jumbo", "large": "large",
                "heaped": "heaped", "packed": "packed", "sifted": "sifted", "drained": "drained", "pouch": "pouch",
                **dict.fromkeys(("package", "box", "bag", "carton", "container", "tube", "envelope", "block", "bar"),
                                "package")}  # fmt: skip
# What the American trade's numbered cans hold, in ml.
NUMBERED_CANS = {"1": 310, "2": 590, "2.5": 830, "3": 1360, "5": 1660, "10": 3000, "211": 355, "300": 420, "303": 475}
# Portions as they are bought, with their skin, stalk or bone. Where a food's row lacks one, it is a plain piece.
WHOLES = ("head", "bulb", "clove", "stalk", "spear", "ear", "link", "rack", "loaf", "ball", "wheel", "whole", "bunch")
CUTS = ("slice", "fillet", "steak", "roast", "side", "stick", "sprig", "leaf", "sheet", "cube", "square",
        "strip", "wedge", "ring", "chunk", "floret", "nest", "inch", "thumb")  # fmt: skip
# What a cut of any food weighs, in g, where neither its row nor its category says.
ROUGH_CUTS = {"slice": 25, "sprig": 2, "leaf": 12, "sheet": 25, "cube": 14, "square": 35, "strip": 20, "wedge": 35,
              "ring": 20, "chunk": 35, "floret": 15}  # fmt: skip
PORTIONS = (*PACKS, *WHOLES, *CUTS, *ROUGH_VOLUMES)

PURPOSES = ("frying", "boiling_in", "coating", "dusting", "marinating", "serving")
PER_PERSON = "per_person"
PARTLY = "partly"  # some of what was bought is not used: "breasts only", "use half"
WILL_DO = "will_do"  # its clause only offers, or warns of, what it names: "(fat-free is fine)"
HALF = "half"  # said twice, it mixes two foods: "half milk, half water"
MULTIPACK = "multipack"  # it is counted as one, and is many times the usual piece

# What a word that is no part of the food's name does to the food, from the mildest to the gravest.
HARMLESS = "harmless"  # nothing: "chopped", "large"
KIND = "kind"  # a shop sells it apart, but the figures hold: "smoked", "frozen", "red"
FLAVOUR = "flavour"  # it names what a made food tastes of: the walnut of "walnut bread"
FOOD = "food"  # it names another food, of which this one may only be an imitation or a part: "carrot lox"
UNKNOWN = "unknown"  # no list has it
CHANGES = "changes"  # the figures do not hold: "candied", or "vegan" where the table has no such form
EFFECTS = (HARMLESS, KIND, FLAVOUR, FOOD, UNKNOWN, CHANGES)
# The categories of the foods that are flavours, and of those that are made in flavours.
FLAVOURS = (
    "fruit",
    "dried fruit",
    "vegetable",
    "greens",
    "herb",
    "spice",
    "nut",
    "sweet",
    "drink",
    "alcohol",
    "baking",
    "grain",
)
FLAVOURED = ("sauce", "syrup", "sweet", "biscuit", "bread", "drink", "alcohol", "frozen dessert", "baking", "stock",
             "oil", "sugar", "milk", "water", "spice", "herb")  # fmt: skip
# The effects of this file's own words. Each language lists its others.
TERM_EFFECTS = {
    **dict.fromkeys((*PORTIONS, *SIZES, *PREPARATIONS, *FILLS, "raw", "peeled", "drained", "loose", "piece"), HARMLESS),
    **dict.fromkeys((*WORD_FORMS, "baby", "can", "jar"), KIND),
    **dict.fromkeys(("fresh", "cube", "soaked", MULTIPACK, PARTLY, HALF), HARMLESS),
}
