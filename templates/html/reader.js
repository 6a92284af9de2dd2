// A small reader for one box. It accepts only what the grader reads to the same value, and doubts all else.
// It returns { value }, or { doubt } with the name of a message.
function readNumber(typed) {
  const text = typed
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[−ー]/g, "-")
    .replace(/　/g, " ")
    .replace(/×/g, "*")
    .replace(/\*\*/g, "^")
    .replace(/\\?sqrt/gi, "√")
    .replace(/^[ =]+|\s+$/g, "");
  if (/^[-+]?[1-9]\d{0,2},\d{3} ?%?$/.test(text)) return { doubt: "comma" };
  const plain = text.match(/^([-+]?(?:\d{1,30}(?:[.,]\d{1,30})?|\.\d{1,30})(?:e[-+]?\d)?)( ?%)?$/i);
  if (plain) return { value: plain[1].replace(",", ".") / (plain[2] ? 100 : 1) };

  const looksLikeDate = /^\d+([/-])\d+\1\d+$/.test(text);
  const hasTwoNumbers = /[\d.] +-?[\d.]/.test(text);
  const tokens = text.match(/\d+(\.\d+)?|\.\d+|\\frac|[^ ]/g) ?? [];
  if (looksLikeDate || hasTwoNumbers || text.length > 200 || tokens.length > 30) return { doubt: "unclear" };

  const skip = (token) => tokens[0] === token && tokens.shift();
  const doubt = (name) => {
    throw { doubt: name };
  };
  const checked = (value) => (Math.abs(value) < 1e50 ? value : doubt("unclear"));

  function sum() {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-") value += tokens.shift() === "+" ? product() : -product();
    return checked(value);
  }

  function product() {
    let value = signed();
    let isDivided = false;
    while (["*", "/", "√", "("].includes(tokens[0])) {
      const sign = skip("*") || skip("/");
      if (!sign && isDivided) doubt("divisor");
      isDivided = sign === "/";
      value = checked(isDivided ? value / signed() : value * signed());
    }
    return value;
  }

  function signed() {
    const sign = skip("+") || skip("-");
    const base = atom();
    const value = skip("^") ? checked(base ** signed()) : base;
    return sign === "-" ? -value : value;
  }

  function atom() {
    if (skip("√")) return checked(Math.sqrt(atom()));
    if (skip("\\frac")) return checked(group("{", "}") / group("{", "}"));
    if (/^\.?\d/.test(tokens[0])) return checked(Number(tokens.shift()));
    return tokens[0] === "{" ? group("{", "}") : group("(", ")");
  }

  function group(opener, closer) {
    const value = skip(opener) ? sum() : doubt("unclear");
    return skip(closer) ? value : doubt("unclear");
  }

  try {
    const value = sum();
    return tokens.length ? { doubt: "unclear" } : { value };
  } catch (doubted) {
    return doubted;
  }
}
