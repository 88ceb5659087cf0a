local assetd = require("assetd")
local reader = require("assetd.json_reader")
local story = require("story")

story.test("values keep their kinds", function()
    local text = '{"a":[],"b":{},"c":[null,false,true,-1.5,"z[]^\127\\u0000\\"\\\\\\n"],"d":9007199254740991}'
    assert(assetd.encode(assetd.decode(text)) == text)
    assert(assetd.decode(" false ") == false and assetd.decode("null") == assetd.null)
    assert(assetd.decode('"\\u00e9\\u20ac\\ud83d\\ude00\\/"') == "é€😀/" and assetd.decode("1E+2") == 100)
    story.same(assetd.decode("9007199254740993"), story.is_lua_54 and assetd.raw("9007199254740993") or 2 ^ 53)
    assert(assetd.null == require("dkjson").null)
end)

story.test("what is not JSON is refused", function()
    for _, text in ipairs({ "", "[1,]", '{"a":1,}', '{"a" 1}', "{a:1}", "[1 2]", "01", "1.", "-", "+1", "nul", "[}",
        '"a', '"\n"', '"\\x"', '"\\ud800"', '"\\u12"', "1 1", ("["):rep(100000) }) do
        story.raises("PROTOCOL", assetd.decode, text)
    end
end)

story.test("a skipped value ends where a decoded one does, and no cut one passes", function()
    for _, text in ipairs({ '{"}":"\\\\","\\"{":[{"a":"\\\\\\"}"}]}', '["]",["\\""],{"[":[]},""]', '"a\\""' }) do
        assert(reader.skip(text .. ',"}]', 1) == #text + 1 and reader.value(text, 1) == #text + 1)
        for length = 0, #text - 1 do
            story.raises("PROTOCOL", reader.skip, text:sub(1, length), 1)
            story.raises("PROTOCOL", reader.value, text:sub(1, length), 1)
        end
    end
end)
