"""A model of Hy-MT's architecture with random weights, as a GGUF file like its makers'."""

import gguf
import numpy as np

from support import TEST_MODEL
from termwise.engines import selection

TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}{{ message.content }}{{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}{{ bos_token }}{% endif %}"
)


def write(path, sizes, tensors, kind=gguf.GGMLQuantizationType.Q8_0, rules="hunyuan-dense"):
    """`sizes` are transformers' settings; `tensors` yields its names with arrays."""
    writer = gguf.GGUFWriter(path, "hunyuan-dense", use_temp_file=True)
    writer.add_block_count(sizes["num_hidden_layers"])
    writer.add_context_length(4096)
    writer.add_embedding_length(sizes["hidden_size"])
    writer.add_feed_forward_length(sizes["intermediate_size"])
    writer.add_head_count(sizes["num_attention_heads"])
    writer.add_head_count_kv(sizes["num_key_value_heads"])
    writer.add_key_length(size := sizes["head_dim"])
    writer.add_value_length(size)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_rope_freq_base(10_000 * 1000 ** (size / (size - 2)))  # with the model's alpha
    writer.add_rope_scaling_type(gguf.RopeScalingType.NONE)
    writer.add_rope_scaling_factor(1)
    _add_vocabulary(writer, sizes["vocab_size"], rules)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.HUNYUAN_DENSE, sizes["num_hidden_layers"])
    for name, values in tensors:
        own = names.get_name(name, (".weight",))
        if values.ndim == 1:
            writer.add_tensor(own, values.astype(np.float32))
        else:
            writer.add_tensor(own, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer, size, rules):
    """The test model's, filled up."""
    fields = gguf.GGUFReader(selection.pull(TEST_MODEL, "llamacpp")[1]).fields
    tokens, kinds, merges = (
        fields[f"tokenizer.ggml.{n}"].contents() for n in ("tokens", "token_type", "merges")
    )
    fillers = [f"Ġw{number}" for number in range(size - len(tokens))]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(rules)
    writer.add_token_list(tokens + fillers)
    writer.add_token_types(kinds + [gguf.TokenType.NORMAL] * len(fillers))
    writer.add_token_merges(merges)
    writer.add_bos_token_id(1)
    writer.add_eos_token_id(2)
    writer.add_chat_template(TEMPLATE)
