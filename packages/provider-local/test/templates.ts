// Chat templates in the manner of three families of model.

const chatMl = (call, opening) => `
{%- if tools %}<|im_start|>system
{{ tools | tojson }}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role + "\n" }}
  {%- if message.reasoning_content %}{{ "<think>\n" + message.reasoning_content + "\n</think>\n\n" }}{% endif %}
  {{- message.content }}
  {%- for call in message.tool_calls or [] %}{{ "\n<tool_call>\n" }}${call}{{ "\n</tool_call>" }}{% endfor -%}
<|im_end|>
{% endfor %}<|im_start|>assistant{{ "\n" }}${opening}`;

export const JSON_TEMPLATE = chatMl(
  `{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }} }`,
  "",
);

/** It opens the thinking itself, and writes a reply's opening otherwise than it writes history. */
export const XML_TEMPLATE = chatMl(
  `<function={{ call.function.name }}>
{% for key, value in call.function.arguments | items %}<parameter={{ key }}>
{{ value }}
</parameter>
{% endfor %}</function>`,
  `{{ "<think>\n\n</think>\n\n" if enable_thinking is false else "<think>\n" }}`,
);

/** It knows neither tools nor a system prompt, and insists on turns. */
export const STRICT_TEMPLATE = `
{%- for message in messages %}
  {%- if message.role != ["user", "assistant"][loop.index0 % 2] %}{{ raise_exception("Roles must alternate.") }}{% endif %}
  {{- "[" + message.role + "] " + message.content + "\n" }}
{%- endfor %}[assistant] `;
