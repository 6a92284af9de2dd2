<generalfeedback format="html"><text><![CDATA[<div class="pcaquiz">{{ html }}</div>]]></text>
{% for name, content in files.items() %}
<file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>
{% endfor %}
</generalfeedback>
