"""LTP's relations, explained."""

from seb_gcn.errors import Message

_RELATIONS = {
    "SBV": Message("subject of the verb", "主谓：动作的主语"),
    "VOB": Message("object of the verb", "动宾：动作的宾语"),
    "IOB": Message("indirect object", "间宾：间接宾语"),
    "FOB": Message("object placed before its verb", "前置宾语：提到动词之前的宾语"),
    "DBL": Message(
        "object of one verb and subject of the next", "兼语：既是宾语又是后一动词的主语"
    ),
    "ATT": Message("describes a noun", "定中：修饰名词"),
    "ADV": Message("modifies a verb or adjective", "状中：修饰动词或形容词"),
    "CMP": Message("completes the verb, with a result or direction", "动补：补充结果或趋向"),
    "COO": Message("coordinated with its head", "并列：与中心词地位相同"),
    "POB": Message("object of a preposition", "介宾：介词的宾语"),
    "LAD": Message("attached on the left, as 和 is", "左附加：如“和”"),
    "RAD": Message("attached on the right, as 的 and 了 are", "右附加：如“的”“了”"),
    "IS": Message("stands apart from the rest", "独立结构：与其余部分无关"),
    "HED": Message("head of the sentence", "核心：全句的中心"),
    "WP": Message("punctuation", "标点"),
    "Root": Message("the main event", "根节点：全句的核心事件"),
    "AGT": Message("agent: who does it", "施事：动作的发出者"),
    "EXP": Message("experiencer: who or what it is true of", "当事：状态或经历的主体"),
    "PAT": Message("patient: what the action changes", "受事：被动作改变的对象"),
    "CONT": Message("content: what it concerns or produces", "客事：动作涉及或产生的内容"),
    "DATV": Message("dative: the other party", "涉事：动作关涉的另一方"),
    "LINK": Message("link: what something is or becomes", "系事：是什么或成为什么"),
    "TOOL": Message("tool: what it is done with", "工具：所用的器具"),
    "MATL": Message("material: what it is made from", "材料：所用的原料"),
    "MANN": Message("manner: how it is done", "方式：怎样进行"),
    "SCO": Message("scope: in what respect", "范围：涉及的方面"),
    "REAS": Message("reason: its cause or purpose", "缘由：原因或目的"),
    "TIME": Message("time: when", "时间：何时"),
    "LOC": Message("location: where", "空间：何地"),
    "MEAS": Message("measure: how much or how many", "度量：数量或程度"),
    "STAT": Message("state: in what condition", "状态：所处的情形"),
    "FEAT": Message("feature: describes its head", "修饰：描述中心词"),
    "eCOO": Message("a parallel event or thing", "并列：同等的事件或事物"),
    "ePREC": Message("an earlier event, cause or condition", "先行：在前的事件、原因或条件"),
    "eSUCC": Message("a following event or result", "后继：随后的事件或结果"),
    "mDEPD": Message("marks tense, mood or degree", "依附标记：时态、语气或程度"),
    "mNEG": Message("marks negation", "否定标记"),
    "mRELA": Message("marks a relation, as a preposition does", "关系标记：介词或连词"),
    "mPUNC": Message("punctuation", "标点标记"),
}
_PREFIXES = {
    "d": Message("a whole clause as {}", "整个小句充当{}"),
    "r": Message("in a clause that describes the noun, {}", "（反关系，动词修饰名词）{}"),
}
PUNCTUATION = ("WP", "mPUNC")


def meaning(relation: str) -> Message:
    if relation[:1] in _PREFIXES and relation[1:] in _RELATIONS:
        prefix, plain = _PREFIXES[relation[0]], _RELATIONS[relation[1:]]
        return Message(prefix.en.format(plain.en), prefix.zh.format(plain.zh))
    return _RELATIONS.get(relation, Message(relation, relation))
