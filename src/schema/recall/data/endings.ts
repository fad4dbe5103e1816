/** Light stemming outside English: the longest listed ending goes, when enough of the word is left. */
export const endings: ReadonlyArray<RegExp> = [
  // Korean particles and the common forms of 하다 and 되다
  /(?<=^[가-힣]{2,}?)들?(?:에서는|에서|에게|에는|으로|부터|까지|처럼|보다|마다|이나|이다|입니다|[하되할해했된한합됩됐][가-힣]{0,4}|[은는이가을를의에로와과도만])$/,
  /(?<=^[가-힣])[은는을를]$/,
  // Russian and Ukrainian cases and verb forms, with й folded to и
  /(?<=^[а-я]{3,}?)(?:иями|ями|ами|ого|его|ому|ему|ыми|ими|ует|уют|ать|ять|ить|еть|[аяе]ет|[ая]ют|[ая]ем|ия|ию|ии|ие|ои|еи|ыи|ая|яя|ое|ее|ые|ую|ов|ев|ам|ям|ах|ях|ом|ем|ым|им|ых|их|ит|ят|[аеиоуыьюяі])(?:ся|сь)?$/,
  // Greek cases
  /(?<=^[α-ω]{3,}?)(?:ους|ος|ου|ων|ες|ης|ας|οι|[αεηιο])$/,
  // The Arabic article
  /^(?:[وبكف]?ال|لل)(?=...)/,
];
