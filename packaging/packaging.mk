.PHONY: install uninstall dist deb

TO = $(DESTDIR)$(PREFIX)
# Each is SOURCE:PLACE under share/.
SHARED_FILES := $(BUILD)/tsdb.1:man/man1/tsdb.1 \
	packaging/tsdb.bash:bash-completion/completions/tsdb \
	packaging/tsdb.zsh:zsh/site-functions/_tsdb \
	packaging/tsdb.fish:fish/vendor_completions.d/tsdb.fish \
	$(foreach file,README.md CHANGELOG.md LICENSE $(wildcard docs/*),$(file):doc/tsdb/$(file))

$(BUILD)/tsdb.1: $(BUILD)/tsdb scripts/make-manual.sh
	scripts/make-manual.sh $(BUILD)/tsdb > $@

install: all $(BUILD)/tsdb.1
	install -d "$(TO)/bin"
	install -m 755 $(BUILD)/tsdb $(BUILD)/tsdb-dask "$(TO)/bin"
	@set -e; for pair in $(SHARED_FILES); do \
		install -d "$$(dirname "$(TO)/share/$${pair#*:}")"; \
		install -m 644 "$${pair%:*}" "$(TO)/share/$${pair#*:}"; \
	done

uninstall:
	rm -f "$(TO)/bin/tsdb" "$(TO)/bin/tsdb-dask"
	@for pair in $(SHARED_FILES); do rm -f "$(TO)/share/$${pair#*:}"; done
	@rmdir "$(TO)/share/doc/tsdb/docs" "$(TO)/share/doc/tsdb" 2>/dev/null || true

# Of the last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=tsdb-$(VERSION)/ -o $(BUILD)/tsdb-$(VERSION).tar.gz HEAD

deb:
	rm -rf $(BUILD)/package
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/package PREFIX=/usr
	packaging/make-deb.sh $(VERSION) $(BUILD)
