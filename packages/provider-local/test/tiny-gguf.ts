// Writes a model that is small enough to make in a test, and that the real engine runs.
import { JSON_TEMPLATE } from "./templates.ts";

const WIDTH = 64;
const CONTROL = ["<|im_start|>", "<|im_end|>"];
const USER_DEFINED = ["<think>", "</think>", "<tool_call>", "</tool_call>"];

const BLOCK = { attn_norm: [WIDTH], ffn_gate: [WIDTH, WIDTH], ffn_up: [WIDTH, WIDTH], ffn_down: [WIDTH, WIDTH] };
const ATTENTION = {
  attn_q: [WIDTH, WIDTH],
  attn_k: [WIDTH, WIDTH],
  attn_v: [WIDTH, WIDTH],
  attn_output: [WIDTH, WIDTH],
};
const QWEN_BLOCK = { ...BLOCK, post_attention_norm: [WIDTH] };

const ARCHITECTURES = {
  llama: { settings: {}, blocks: [{ ...BLOCK, ...ATTENTION, ffn_norm: [WIDTH] }] },
  // The default model's: a recurrent layer, whose state cannot be wound back, under an attention layer.
  qwen35: {
    settings: {
      "rope.dimension_sections": [6, 5, 5, 0],
      "ssm.conv_kernel": 4,
      "ssm.inner_size": WIDTH,
      "ssm.state_size": 32,
      "ssm.time_step_rank": 2,
      "ssm.group_count": 2,
      full_attention_interval: 2,
    },
    blocks: [
      {
        ...QWEN_BLOCK,
        attn_qkv: [WIDTH, 3 * WIDTH],
        attn_gate: [WIDTH, WIDTH],
        ssm_conv1d: [4, 3 * WIDTH],
        "ssm_dt.bias": [2],
        ssm_a: [2],
        ssm_beta: [WIDTH, 2],
        ssm_alpha: [WIDTH, 2],
        ssm_norm: [32],
        ssm_out: [WIDTH, WIDTH],
      },
      { ...QWEN_BLOCK, ...ATTENTION, attn_q: [WIDTH, 2 * WIDTH], attn_q_norm: [32], attn_k_norm: [32] },
    ],
  },
};

/**
 * Its weights are random, and it babbles in letters without end. Given `says`, distinct strings or bytes that each
 * become one token, its weights make it say those in order instead, whatever it is asked.
 */
export const tinyGguf = (options = {}) => encode(...contents(options));

/** The same in two files. */
export function splitGguf(options = {}) {
  const [metadata, tensors] = contents(options);
  return [tensors.slice(0, 5), tensors.slice(5)].map((some, index) => {
    const split = { "split.no": Uint16Array.of(index), "split.count": Uint16Array.of(2) };
    return encode(
      { ...(index === 0 && metadata), ...split, "split.tensors.count": Int32Array.of(tensors.length) },
      some,
    );
  });
}

function contents({ says = undefined, architecture = "llama", template = JSON_TEMPLATE, window = 2048 } = {}) {
  const markers = [...CONTROL, ...USER_DEFINED];
  const script = says?.map((piece) => (markers.includes(piece) ? piece : spell(Buffer.from(piece))));
  const bytes = Array.from({ length: 256 }, (_, byte) => spell([byte]));
  const tokens = [...new Set([...bytes, ...markers, "zq", ...(script ?? [])])];
  const { settings, blocks } = ARCHITECTURES[architecture];
  const shape = {
    context_length: window,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    block_count: blocks.length,
    "attention.head_count": 2,
    "attention.head_count_kv": 2,
    "attention.layer_norm_rms_epsilon": 1e-5,
    ...settings,
  };
  const metadata = {
    "general.architecture": architecture,
    ...Object.fromEntries(Object.entries(shape).map(([key, value]) => [`${architecture}.${key}`, value])),
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "default",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokens.map((token) => (CONTROL.includes(token) ? 3 : markers.includes(token) ? 4 : 1)),
    "tokenizer.ggml.merges": ["z q"],
    "tokenizer.ggml.bos_token_id": tokens.indexOf("<|im_start|>"),
    "tokenizer.ggml.eos_token_id": tokens.indexOf("<|im_end|>"),
    ...(template && { "tokenizer.chat_template": template }),
  };

  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647 - 0.5;
  };
  // Each token of the script has an axis of its own, which the output layer maps to the next token.
  const weight = (name, token, axis) => {
    if (name.endsWith("norm")) return 1;
    if (name.endsWith("ssm_a")) return -0.05;
    if (!script) return name === "output" && !/^[a-z]$/.test(token) ? 0 : random();
    if (name === "token_embd") return Number(axis === script.indexOf(token) + 1);
    return name === "output" && [...script, "<|im_end|>"][axis] === token ? 10 : 0;
  };
  const shapes = [
    ...Object.entries({ token_embd: [WIDTH, tokens.length], output_norm: [WIDTH], output: [WIDTH, tokens.length] }),
    ...blocks.flatMap((block, index) => Object.entries(block).map(([name, size]) => [`blk.${index}.${name}`, size])),
  ];
  const tensors = shapes.map(([name, size]) => ({
    name: /ssm_a$|bias$/.test(name) ? name : `${name}.weight`,
    size,
    data: Float32Array.from({ length: size[0] * (size[1] ?? 1) }, (_, at) =>
      weight(name, tokens[Math.floor(at / WIDTH)], at % WIDTH),
    ),
  }));
  return [metadata, tensors];
}

/** As byte-level vocabularies do: printable bytes as themselves, and the rest in order from U+0100. */
function spell(bytes) {
  const shifted = (byte) =>
    byte <= 32 ? byte + 256 : byte >= 127 && byte <= 160 ? byte + 162 : byte === 173 ? 323 : byte;
  return String.fromCharCode(...[...bytes].map(shifted));
}

const raw = (array) => Buffer.from(array.buffer);
const u32 = (number) => raw(Uint32Array.of(number));
const u64 = (number) => raw(BigUint64Array.of(BigInt(number)));
const string = (text) => [u64(Buffer.byteLength(text)), Buffer.from(text)];
const aligned = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / 32) * 32);

function typed(value) {
  if (ArrayBuffer.isView(value)) return [u32(value instanceof Uint16Array ? 2 : 5), raw(value)];
  if (typeof value === "string") return [u32(8), string(value)];
  if (typeof value === "number")
    return Number.isInteger(value) ? [u32(4), u32(value)] : [u32(6), raw(Float32Array.of(value))];
  const ofStrings = typeof value[0] === "string";
  return [u32(9), u32(ofStrings ? 8 : 5), u64(value.length), value.map(ofStrings ? string : u32)];
}

function encode(metadata, tensors) {
  const entries = Object.entries(metadata).map(([key, value]) => [string(key), typed(value)]);
  const header = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(entries.length), entries];
  const blobs = tensors.map(({ data }) => aligned(raw(data)));
  let offset = 0;
  for (const [index, { name, size }] of tensors.entries()) {
    header.push([string(name), u32(size.length), size.map(u64), u32(0), u64(offset)]);
    offset += blobs[index].length;
  }
  return Buffer.concat([aligned(Buffer.concat(header.flat(Number.POSITIVE_INFINITY))), ...blobs]);
}
