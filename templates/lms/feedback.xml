<generalfeedback format="html"><text><![CDATA[{{ html }}]]></text>
{% for name, content in files.items() %}
<file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>
{% endfor %}
</generalfeedback>
