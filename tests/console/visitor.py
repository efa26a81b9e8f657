"""A browser with no script: it follows redirects, keeps cookies, and sends forms as they stand."""

from bs4 import BeautifulSoup

S1 = "/console/studios/s1"


class Page:
    def __init__(self, visitor, response):
        self._visitor, self.response, self.status = visitor, response, response.status_code
        self.html = BeautifulSoup(response.text, "html5lib")
        self.text = " ".join(self.html.body.get_text().split())

    def texts(self, selector):
        return [" ".join(each.get_text().split()) for each in self.html.select(selector)]

    def follow(self, label):
        link = next(a for a in self.html.select("a") if a.get_text(strip=True) == label)
        return self._visitor.get(link["href"])

    def press(self, label, /, **typed):
        button = next(b for b in self.html.select("button") if b.get_text(strip=True) == label)
        form = button.find_parent("form")
        values = {**self.values(form), **typed}
        if button.get("name"):
            values[button["name"]] = button["value"]
        return self._visitor.post(button.get("formaction") or form["action"], values)

    def values(self, form=None):
        found = {}
        for field in (form or self.html.main).select(":is(input, select, textarea)[name]"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            elif field.name == "textarea":
                value = field.get_text().replace("\n", "\r\n")
            elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                value = field.get("value", "")
            else:
                continue
            found.setdefault(field["name"], []).append(value)
        return found

    def marked(self):
        """Each field that is marked as wrong, with what is said of it."""
        return {
            field["id"]: self.html.find(id=f"{field['id']}-error").get_text(strip=True)
            for field in self.html.select("[aria-invalid]")
        }


class Visitor:
    def __init__(self, site, token=None):
        self.client = site.client()
        self.client.follow_redirects = True
        if token:
            assert self.post("/console/sign-in", {"token": token}).status == 200

    def get(self, address):
        return Page(self, self.client.get(address))

    def post(self, address, values=None, headers=None):
        headers = {"Sec-Fetch-Site": "same-origin"} if headers is None else headers
        return Page(self, self.client.post(address, data=values, headers=headers))
