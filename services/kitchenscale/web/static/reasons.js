// The API's reasons for a doubt, as sentences.

const DOUBTS = {
  unknown_food: "This food is not known, so it counts as an average one.",
  unreadable_amount: "Its amount cannot be read.",
  unknown_servings: "Its amount is for each person, and the servings are not known.",
  unusual_amount: "Recipes seldom hold this much of it, or this little.",
  weak_match: "That is only a near match.",
  unexplained_words: "Some of its words may make it another food.",
  ambiguous_food: "It may mean another food.",
  several_foods: "Several foods share one amount, in equal parts.",
  rough_weight: "Its weight is only roughly known.",
  estimated_amount: "Its amount is an estimate with a wide range.",
  uncertain_use: "It is unclear how much of it is eaten.",
  many_small_doubts: "Each line is sure, but together they may well hold an error.",
  absurd_serving: "A serving is far too large, too small or too salty.",
};

const ABOUT_FOOD = ["unknown_food", "weak_match", "unexplained_words", "ambiguous_food"];

/** Whether choosing another food could settle any of these doubts. */
export const isAboutFood = (doubts) => doubts.some((doubt) => ABOUT_FOOD.includes(doubt));
export const reasons = (doubts) => doubts.map((doubt) => DOUBTS[doubt] ?? "It is in doubt.").join(" ");
