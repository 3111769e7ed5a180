export const EXAMPLES = {
  "Prawn curry": {
    title: "Prawn curry",
    tags: ["indian", "main course"],
    servings: 4,
    ingredients: ["1 lb raw prawns", "vegetable oil", "onion, chopped", "garlic cloves", "ground cumin", "1 (14 oz) can coconut milk", "salt, to taste"],
  },
  "Pancakes": {
    title: "Buttermilk pancakes",
    tags: ["breakfast"],
    servings: 4,
    ingredients: ["2 cups flour", "sugar", "baking powder", "buttermilk", "eggs", "melted butter", "For the topping:", "blueberries", "maple syrup"],
  },
  "Spot the typo": {
    title: "Banana bread",
    tags: ["baking"],
    servings: 10,
    ingredients: ["2 cups flour", "3/4 cup brown sugar", "1 teaspoon baking soda", "1 cup salt", "3 ripe bananas", "2 eggs", "1/2 cup butter"],
  },
};
