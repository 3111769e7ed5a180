// Recipes to try, by the names of their buttons.

const lines = (...texts) => texts.join("\n");

export const EXAMPLES = {
  "Prawn curry": {
    title: "Prawn curry",
    tags: "indian, main course",
    yield: "4 servings",
    lines: lines("1 lb raw prawns", "vegetable oil", "onion, chopped", "garlic cloves", "ground cumin", "1 (14 oz) can coconut milk", "salt, to taste"),
    method: lines(
      "Soften the onion and garlic in the oil, then stir in the cumin.",
      "Add the coconut milk and simmer for ten minutes.",
      "Poach the prawns in the sauce until pink, and season with salt.",
    ),
  },
  "Pancakes": {
    title: "Buttermilk pancakes",
    tags: "breakfast",
    yield: "4 servings",
    lines: lines("2 cups flour", "sugar", "baking powder", "buttermilk", "eggs", "melted butter", "For the topping:", "blueberries", "maple syrup"),
    method: lines(
      "Whisk the buttermilk, eggs and butter into the flour, sugar and baking powder.",
      "Cook ladlefuls in a hot pan, and top with the blueberries and maple syrup.",
    ),
  },
  "A typo": {
    title: "Banana bread",
    tags: "baking",
    yield: "10 servings",
    lines: lines("2 cups flour", "3/4 cup brown sugar", "1 teaspoon baking soda", "1 cup salt", "3 ripe bananas", "2 eggs", "1/2 cup butter"),
    method: "Mash the bananas, beat in everything else, and bake in a loaf pan for an hour.",
  },
  "Deutsch": {
    title: "Kartoffelsuppe",
    tags: "Suppe",
    yield: "4 Portionen",
    language: "de",
    lines: lines("800 g Kartoffeln", "2 Möhren", "Zwiebel", "2 EL Butter", "Gemüsebrühe", "Sahne", "1 Prise Muskat"),
    method: lines("Das Gemüse würfeln und in der Butter andünsten.", "In der Brühe weich kochen, pürieren und mit Sahne und Muskat abschmecken."),
  },
};
